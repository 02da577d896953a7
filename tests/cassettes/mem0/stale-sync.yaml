origin: 'stand-in: built from Mem0''s OpenAPI file'
client: mem0ai 2.2.1
recorded: '2026-12-31'
values: {user: feedbackbridge-948e97d0}
interactions:
- request: {method: GET, path: /v1/ping/, query: '', body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json: {status: ok, org_id: scrubbed, project_id: scrubbed, user_email: ana@example.com}
- request:
    method: POST
    path: /v3/memories/add/
    query: ''
    body:
      messages:
      - {role: user, content: Ana lives in Lisbon.}
      user_id: feedbackbridge-948e97d0
      infer: false
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      status: SUCCEEDED
      results:
      - id: 996ad860-2a9a-504f-8861-aeafd0b2ae29
        data: {memory: Ana lives in Lisbon.}
        event: ADD
- request:
    method: POST
    path: /v3/memories/add/
    query: ''
    body:
      messages:
      - {role: user, content: Ana lives by the river.}
      user_id: feedbackbridge-948e97d0
      infer: false
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      status: SUCCEEDED
      results:
      - id: 59e06cf8-f390-5093-af2e-3685be593a25
        data: {memory: Ana lives by the river.}
        event: ADD
- request:
    method: POST
    path: /v3/memories/add/
    query: ''
    body:
      messages:
      - {role: user, content: Ana used to live in Madrid.}
      user_id: feedbackbridge-948e97d0
      infer: false
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      status: SUCCEEDED
      results:
      - id: 391ada15-580c-5baa-b16f-eeb35d9b1122
        data: {memory: Ana used to live in Madrid.}
        event: ADD
- request:
    method: POST
    path: /v3/memories/search/
    query: ''
    body:
      query: Where does Ana live?
      filters: {user_id: feedbackbridge-948e97d0}
      top_k: 2
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: 996ad860-2a9a-504f-8861-aeafd0b2ae29
        memory: Ana lives in Lisbon.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.333333
      - id: 59e06cf8-f390-5093-af2e-3685be593a25
        memory: Ana lives by the river.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.285714
- request:
    method: POST
    path: /v1/feedback/
    query: ''
    body: {memory_id: 996ad860-2a9a-504f-8861-aeafd0b2ae29, feedback: VERY_NEGATIVE, feedback_reason: moved in May}
  response:
    status: 200
    headers: {content-type: application/json}
    json: {id: 22fe83ae-a20f-54fc-b436-cec85c94c5e8, feedback: VERY_NEGATIVE, feedback_reason: moved in May}
- request: {method: GET, path: /api/v1/orgs/organizations/scrubbed/projects/scrubbed/, query: fields=decay, body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json: {decay: false}
- request:
    method: POST
    path: /v3/memories/search/
    query: ''
    body:
      query: Where does Ana live?
      filters: {user_id: feedbackbridge-948e97d0}
      top_k: 30
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: 996ad860-2a9a-504f-8861-aeafd0b2ae29
        memory: Ana lives in Lisbon.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.333333
      - id: 59e06cf8-f390-5093-af2e-3685be593a25
        memory: Ana lives by the river.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.285714
      - id: 391ada15-580c-5baa-b16f-eeb35d9b1122
        memory: Ana used to live in Madrid.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.25
- request:
    method: POST
    path: /v1/feedback/
    query: ''
    body: {memory_id: 996ad860-2a9a-504f-8861-aeafd0b2ae29, feedback: null, feedback_reason: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json: {id: b7d55bf4-7057-5113-85c8-141871bf7635, feedback: null, feedback_reason: null}
- request:
    method: POST
    path: /v3/memories/search/
    query: ''
    body:
      query: Where does Ana live?
      filters: {user_id: feedbackbridge-948e97d0}
      top_k: 30
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: 996ad860-2a9a-504f-8861-aeafd0b2ae29
        memory: Ana lives in Lisbon.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.333333
      - id: 59e06cf8-f390-5093-af2e-3685be593a25
        memory: Ana lives by the river.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.285714
      - id: 391ada15-580c-5baa-b16f-eeb35d9b1122
        memory: Ana used to live in Madrid.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        run_id: null
        score: 0.25
- request:
    method: POST
    path: /v3/memories/
    query: page=1&page_size=200
    body:
      filters: {user_id: feedbackbridge-948e97d0}
      show_expired: true
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      count: 3
      next: null
      previous: null
      results:
      - id: 996ad860-2a9a-504f-8861-aeafd0b2ae29
        memory: Ana lives in Lisbon.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        session_id: null
      - id: 59e06cf8-f390-5093-af2e-3685be593a25
        memory: Ana lives by the river.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        session_id: null
      - id: 391ada15-580c-5baa-b16f-eeb35d9b1122
        memory: Ana used to live in Madrid.
        metadata: {}
        created_at: '2026-01-01T00:00:00Z'
        updated_at: '2026-01-01T00:00:00Z'
        user_id: feedbackbridge-948e97d0
        agent_id: null
        app_id: null
        session_id: null
- request: {method: DELETE, path: /v1/memories/, query: user_id=feedbackbridge-948e97d0, body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json: {message: Deletion queued, event_id: 1883fdfb-249b-58f5-b445-87dff6eabc06}
