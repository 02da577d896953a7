origin: 'local server: Letta 0.16.8 on PostgreSQL, with MiniLM embeddings and scripted chat'
client: letta-client 1.12.1
recorded: '2026-12-25'
values: {}
interactions:
- request:
    method: POST
    path: /v1/agents/
    query: ''
    body:
      embedding_config: {embedding_endpoint_type: openai, embedding_endpoint: 'http://127.0.0.1:39593/v1', embedding_model: text-embedding-3-small,
        embedding_dim: 384}
      include_base_tools: false
      llm_config: {model: gpt-4o-mini, model_endpoint_type: openai, model_endpoint: 'http://127.0.0.1:39593/v1',
        context_window: 32000, parallel_tool_calls: true}
      name: assistant
      tags: [support]
      tools: [archival_memory_search]
  response:
    status: 200
    headers: {content-type: application/json}
    json: {id: agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562, name: assistant}
- request:
    method: POST
    path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory
    query: ''
    body: {text: Ana lives in Lisbon.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-25T04:31:51.828141Z'
      updated_at: '2026-12-25T04:31:51.840589Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
      metadata: {}
      id: passage-c42aea1a-4514-46a7-9b2a-a465e34f3694
      text: Ana lives in Lisbon.
- request:
    method: POST
    path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory
    query: ''
    body: {text: Ana lives near the river with her sister.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-25T04:31:52.136361Z'
      updated_at: '2026-12-25T04:31:52.154975Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
      metadata: {}
      id: passage-b2b42a88-d154-4e86-b535-56a57dbd3e09
      text: Ana lives near the river with her sister.
- request:
    method: POST
    path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory
    query: ''
    body: {text: Ana used to live in Madrid.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-25T04:31:52.463674Z'
      updated_at: '2026-12-25T04:31:52.471777Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
      metadata: {}
      id: passage-1fed96e2-b53e-4789-baeb-f4bee8ea37eb
      text: Ana used to live in Madrid.
- request:
    method: POST
    path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory
    query: ''
    body: {text: Ana would like to live by the sea.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-25T04:31:52.756561Z'
      updated_at: '2026-12-25T04:31:52.772206Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
      metadata: {}
      id: passage-3ee225ce-589f-427a-8ee9-ad9fb409b1d1
      text: Ana would like to live by the sea.
- request:
    method: POST
    path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory
    query: ''
    body: {text: Ana lives on the third floor.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-25T04:31:53.119909Z'
      updated_at: '2026-12-25T04:31:53.143877Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
      metadata: {}
      id: passage-b8ef82bf-c581-40a9-bd65-e1f348f2417e
      text: Ana lives on the third floor.
- request:
    method: POST
    path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory
    query: ''
    body: {text: Ana works where her brother lives.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-25T04:31:53.468258Z'
      updated_at: '2026-12-25T04:31:53.475629Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
      metadata: {}
      id: passage-a3617308-21fe-4fe2-9bfd-d73deaaf3c67
      text: Ana works where her brother lives.
- request: {method: GET, path: /v1/agents/agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562/archival-memory/search, query: query=Where+does+Ana+live%3F&top_k=3,
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: passage-c42aea1a-4514-46a7-9b2a-a465e34f3694
        timestamp: '2026-12-25T04:31:51.828141+00:00'
        content: Ana lives in Lisbon.
        tags: []
      - id: passage-a3617308-21fe-4fe2-9bfd-d73deaaf3c67
        timestamp: '2026-12-25T04:31:53.468258+00:00'
        content: Ana works where her brother lives.
        tags: []
      - id: passage-b2b42a88-d154-4e86-b535-56a57dbd3e09
        timestamp: '2026-12-25T04:31:52.136361+00:00'
        content: Ana lives near the river with her sister.
        tags: []
      count: 3
- request: {method: GET, path: /v1/archives/, query: agent_id=agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562, body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - {created_by_id: user-00000000-0000-4000-8000-000000000000, last_updated_by_id: user-00000000-0000-4000-8000-000000000000,
      created_at: '2026-12-25T04:31:51.645361Z', updated_at: '2026-12-25T04:31:51.645361Z', name: assistant's Archive,
      description: Default archive created automatically, organization_id: org-00000000-0000-4000-8000-000000000000,
      vector_db_provider: native, id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813}
- request:
    method: POST
    path: /v1/passages/search
    query: ''
    body: {agent_id: agent-f7297fa4-79ba-4506-ba0d-4a7b32cd2562, limit: 6}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-25T04:31:51.828141Z'
        updated_at: '2026-12-25T04:31:51.840589Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
        metadata: {}
        id: passage-c42aea1a-4514-46a7-9b2a-a465e34f3694
        text: Ana lives in Lisbon.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-25T04:31:52.136361Z'
        updated_at: '2026-12-25T04:31:52.154975Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
        metadata: {}
        id: passage-b2b42a88-d154-4e86-b535-56a57dbd3e09
        text: Ana lives near the river with her sister.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-25T04:31:52.463674Z'
        updated_at: '2026-12-25T04:31:52.471777Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
        metadata: {}
        id: passage-1fed96e2-b53e-4789-baeb-f4bee8ea37eb
        text: Ana used to live in Madrid.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-25T04:31:52.756561Z'
        updated_at: '2026-12-25T04:31:52.772206Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
        metadata: {}
        id: passage-3ee225ce-589f-427a-8ee9-ad9fb409b1d1
        text: Ana would like to live by the sea.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-25T04:31:53.119909Z'
        updated_at: '2026-12-25T04:31:53.143877Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
        metadata: {}
        id: passage-b8ef82bf-c581-40a9-bd65-e1f348f2417e
        text: Ana lives on the third floor.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-25T04:31:53.468258Z'
        updated_at: '2026-12-25T04:31:53.475629Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-fff2836d-50fd-4c84-a2c7-a7f72be8d813
        metadata: {}
        id: passage-a3617308-21fe-4fe2-9bfd-d73deaaf3c67
        text: Ana works where her brother lives.
      score: 0.0
      metadata: {}
