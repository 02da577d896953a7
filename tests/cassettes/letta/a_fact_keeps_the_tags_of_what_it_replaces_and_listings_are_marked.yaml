origin: 'local server: Letta 0.16.8 on PostgreSQL, with MiniLM embeddings and scripted chat'
client: letta-client 1.12.1
recorded: '2026-12-31'
values: {}
interactions:
- request:
    method: POST
    path: /v1/agents/
    query: ''
    body:
      embedding_config: {embedding_endpoint_type: openai, embedding_endpoint: 'http://127.0.0.1:36263/v1', embedding_model: text-embedding-3-small,
        embedding_dim: 384}
      include_base_tools: false
      llm_config: {model: gpt-4o-mini, model_endpoint_type: openai, model_endpoint: 'http://127.0.0.1:36263/v1',
        context_window: 32000, parallel_tool_calls: true}
      name: assistant
      tags: [support]
      tools: [archival_memory_search]
  response:
    status: 200
    headers: {content-type: application/json}
    json: {id: agent-5916208e-49da-4990-8e7e-9315b09b8abf, name: assistant}
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Ana lives in Lisbon.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:09.387706Z'
      updated_at: '2026-12-31T07:17:09.445067Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-26ee7724-a402-4a86-a63f-5e42763f0c40
      text: Ana lives in Lisbon.
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Ana lives near the river with her sister.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:10.081801Z'
      updated_at: '2026-12-31T07:17:10.117429Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-4085845c-8b70-4db0-9eb2-157f7212d973
      text: Ana lives near the river with her sister.
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Ana used to live in Madrid.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:10.609534Z'
      updated_at: '2026-12-31T07:17:10.630143Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-d6a5e487-8e53-4185-80b0-77afe6590f98
      text: Ana used to live in Madrid.
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Ana would like to live by the sea.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:11.146099Z'
      updated_at: '2026-12-31T07:17:11.180168Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-10334808-8f20-4545-93e3-350fb925d550
      text: Ana would like to live by the sea.
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Ana lives on the third floor.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:11.839579Z'
      updated_at: '2026-12-31T07:17:11.872126Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-43149d09-d2cf-426d-99a0-a2484f5ae932
      text: Ana lives on the third floor.
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Ana works where her brother lives.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:12.257142Z'
      updated_at: '2026-12-31T07:17:12.269944Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-b102d0ec-fc7f-4dc1-8921-61f11305e5ae
      text: Ana works where her brother lives.
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body:
      text: Bo lives in Faro.
      tags: [bo, home]
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:12.632959Z'
      updated_at: '2026-12-31T07:17:12.644158Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      tags: [bo, home]
      id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
      text: Bo lives in Faro.
- request: {method: GET, path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory/search, query: query=Where+does+Ana+live%3F&tags=bo&top_k=30,
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
        timestamp: '2026-12-31T07:17:12.632959+00:00'
        content: Bo lives in Faro.
        tags: [bo, home]
      count: 1
- request: {method: GET, path: /v1/archives/, query: agent_id=agent-5916208e-49da-4990-8e7e-9315b09b8abf, body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - {created_by_id: user-00000000-0000-4000-8000-000000000000, last_updated_by_id: user-00000000-0000-4000-8000-000000000000,
      created_at: '2026-12-31T07:17:07.416169Z', updated_at: '2026-12-31T07:17:07.416169Z', name: assistant's Archive,
      description: Default archive created automatically, organization_id: org-00000000-0000-4000-8000-000000000000,
      vector_db_provider: native, id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b}
- request:
    method: POST
    path: /v1/passages/search
    query: ''
    body:
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      limit: 100
      query: Bo lives in Braga.
      tag_match_mode: any
      tags: [bo]
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:12.632959Z'
        updated_at: '2026-12-31T07:17:12.644158Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        tags: [bo, home]
        id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
        text: Bo lives in Faro.
      score: 0.0
      metadata: {}
- request:
    method: POST
    path: /v1/passages/search
    query: ''
    body:
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      limit: 100
      query: Bo lives in Braga.
      tag_match_mode: any
      tags: [bo]
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:12.632959Z'
        updated_at: '2026-12-31T07:17:12.644158Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        tags: [bo, home]
        id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
        text: Bo lives in Faro.
      score: 0.0
      metadata: {}
- request:
    method: POST
    path: /v1/archives/archive-976e21c1-af41-40ca-8380-8c6e7621af4b/passages
    query: ''
    body:
      text: Bo lives in Braga.
      tags: [bo, home]
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:14.768130Z'
      updated_at: '2026-12-31T07:17:14.768130Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      tags: [bo, home]
      id: passage-48c0f6e3-9b4d-4a4d-a4f1-260b145f63cf
      text: Bo lives in Braga.
- request: {method: GET, path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory/search, query: query=Where+does+Ana+live%3F&tag_match_mode=all&tags=bo&tags=home&top_k=90,
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: passage-48c0f6e3-9b4d-4a4d-a4f1-260b145f63cf
        timestamp: '2026-12-31T07:17:14.768130+00:00'
        content: Bo lives in Braga.
        tags: [bo, home]
      - id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
        timestamp: '2026-12-31T07:17:12.632959+00:00'
        content: Bo lives in Faro.
        tags: [bo, home]
      count: 2
- request: {method: GET, path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory, query: '',
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:09.387706Z'
      updated_at: '2026-12-31T07:17:09.445067Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-26ee7724-a402-4a86-a63f-5e42763f0c40
      text: Ana lives in Lisbon.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:10.081801Z'
      updated_at: '2026-12-31T07:17:10.117429Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-4085845c-8b70-4db0-9eb2-157f7212d973
      text: Ana lives near the river with her sister.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:10.609534Z'
      updated_at: '2026-12-31T07:17:10.630143Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-d6a5e487-8e53-4185-80b0-77afe6590f98
      text: Ana used to live in Madrid.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:11.146099Z'
      updated_at: '2026-12-31T07:17:11.180168Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-10334808-8f20-4545-93e3-350fb925d550
      text: Ana would like to live by the sea.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:11.839579Z'
      updated_at: '2026-12-31T07:17:11.872126Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-43149d09-d2cf-426d-99a0-a2484f5ae932
      text: Ana lives on the third floor.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:12.257142Z'
      updated_at: '2026-12-31T07:17:12.269944Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-b102d0ec-fc7f-4dc1-8921-61f11305e5ae
      text: Ana works where her brother lives.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:12.632959Z'
      updated_at: '2026-12-31T07:17:12.644158Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      tags: [bo, home]
      id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
      text: Bo lives in Faro.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:14.768130Z'
      updated_at: '2026-12-31T07:17:14.768130Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      tags: [bo, home]
      id: passage-48c0f6e3-9b4d-4a4d-a4f1-260b145f63cf
      text: Bo lives in Braga.
- request:
    method: POST
    path: /v1/passages/search
    query: ''
    body: {agent_id: agent-5916208e-49da-4990-8e7e-9315b09b8abf}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:09.387706Z'
        updated_at: '2026-12-31T07:17:09.445067Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        id: passage-26ee7724-a402-4a86-a63f-5e42763f0c40
        text: Ana lives in Lisbon.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:10.081801Z'
        updated_at: '2026-12-31T07:17:10.117429Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        id: passage-4085845c-8b70-4db0-9eb2-157f7212d973
        text: Ana lives near the river with her sister.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:10.609534Z'
        updated_at: '2026-12-31T07:17:10.630143Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        id: passage-d6a5e487-8e53-4185-80b0-77afe6590f98
        text: Ana used to live in Madrid.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:11.146099Z'
        updated_at: '2026-12-31T07:17:11.180168Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        id: passage-10334808-8f20-4545-93e3-350fb925d550
        text: Ana would like to live by the sea.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:11.839579Z'
        updated_at: '2026-12-31T07:17:11.872126Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        id: passage-43149d09-d2cf-426d-99a0-a2484f5ae932
        text: Ana lives on the third floor.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:12.257142Z'
        updated_at: '2026-12-31T07:17:12.269944Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        id: passage-b102d0ec-fc7f-4dc1-8921-61f11305e5ae
        text: Ana works where her brother lives.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:12.632959Z'
        updated_at: '2026-12-31T07:17:12.644158Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        tags: [bo, home]
        id: passage-da042982-f32c-4f04-8a98-e6d64b1ca455
        text: Bo lives in Faro.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T07:17:14.768130Z'
        updated_at: '2026-12-31T07:17:14.768130Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
        metadata: {}
        tags: [bo, home]
        id: passage-48c0f6e3-9b4d-4a4d-a4f1-260b145f63cf
        text: Bo lives in Braga.
      score: 0.0
      metadata: {}
- request:
    method: POST
    path: /v1/agents/agent-5916208e-49da-4990-8e7e-9315b09b8abf/archival-memory
    query: ''
    body: {text: Bo lives in Faro.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T07:17:16.377984Z'
      updated_at: '2026-12-31T07:17:16.408569Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-976e21c1-af41-40ca-8380-8c6e7621af4b
      metadata: {}
      id: passage-ce76eee8-7d99-406b-938b-b494f4134da9
      text: Bo lives in Faro.
