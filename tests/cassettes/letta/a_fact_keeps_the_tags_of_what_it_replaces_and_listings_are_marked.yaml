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
      embedding_config: {embedding_endpoint_type: openai, embedding_endpoint: 'http://127.0.0.1:34099/v1', embedding_model: text-embedding-3-small,
        embedding_dim: 384}
      include_base_tools: false
      llm_config: {model: gpt-4o-mini, model_endpoint_type: openai, model_endpoint: 'http://127.0.0.1:34099/v1',
        context_window: 32000, parallel_tool_calls: true}
      name: assistant
      tags: [support]
      tools: [archival_memory_search]
  response:
    status: 200
    headers: {content-type: application/json}
    json: {id: agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1, name: assistant}
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Ana lives in Lisbon.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:08.506416Z'
      updated_at: '2026-12-31T06:52:08.532643Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-fc7d955b-4d8b-4f99-a82e-553537599b09
      text: Ana lives in Lisbon.
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Ana lives near the river with her sister.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:08.845823Z'
      updated_at: '2026-12-31T06:52:08.854193Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-7f15e5c8-80f1-45e8-af04-b6afbd6b522a
      text: Ana lives near the river with her sister.
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Ana used to live in Madrid.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:09.078241Z'
      updated_at: '2026-12-31T06:52:09.092127Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-d21207cd-9114-444c-9195-ee31f9979122
      text: Ana used to live in Madrid.
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Ana would like to live by the sea.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:09.429868Z'
      updated_at: '2026-12-31T06:52:09.448115Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-2ee776a4-80b8-4c7a-b1ad-a9237a923b6e
      text: Ana would like to live by the sea.
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Ana lives on the third floor.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:09.673240Z'
      updated_at: '2026-12-31T06:52:09.683099Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-473f3e94-8061-4b01-8d8e-8e1d75c4b7e6
      text: Ana lives on the third floor.
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Ana works where her brother lives.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:10.185752Z'
      updated_at: '2026-12-31T06:52:10.203793Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-ba31cd29-bfe1-40ba-8be1-263e5e8296b8
      text: Ana works where her brother lives.
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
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
      created_at: '2026-12-31T06:52:10.591068Z'
      updated_at: '2026-12-31T06:52:10.612110Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      tags: [bo, home]
      id: passage-6207a3b1-2275-4192-8daa-629897798dfa
      text: Bo lives in Faro.
- request: {method: GET, path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory/search, query: query=Where+does+Ana+live%3F&tags=bo&top_k=30,
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: passage-6207a3b1-2275-4192-8daa-629897798dfa
        timestamp: '2026-12-31T06:52:10.591068+00:00'
        content: Bo lives in Faro.
        tags: [bo, home]
      count: 1
- request: {method: GET, path: /v1/archives/, query: agent_id=agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1, body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - {created_by_id: user-00000000-0000-4000-8000-000000000000, last_updated_by_id: user-00000000-0000-4000-8000-000000000000,
      created_at: '2026-12-31T06:52:06.043830Z', updated_at: '2026-12-31T06:52:06.043830Z', name: assistant's Archive,
      description: Default archive created automatically, organization_id: org-00000000-0000-4000-8000-000000000000,
      vector_db_provider: native, id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20}
- request:
    method: POST
    path: /v1/passages/search
    query: ''
    body:
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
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
        created_at: '2026-12-31T06:52:10.591068Z'
        updated_at: '2026-12-31T06:52:10.612110Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        tags: [bo, home]
        id: passage-6207a3b1-2275-4192-8daa-629897798dfa
        text: Bo lives in Faro.
      score: 0.0
      metadata: {}
- request:
    method: POST
    path: /v1/archives/archive-74d4cf78-36ef-4269-8c68-2b54781e9f20/passages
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
      created_at: '2026-12-31T06:52:11.944116Z'
      updated_at: '2026-12-31T06:52:11.944116Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      tags: [bo, home]
      id: passage-1ea047ef-aa04-4e59-8b65-b407621e00a4
      text: Bo lives in Braga.
- request: {method: GET, path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory/search, query: query=Where+does+Ana+live%3F&tag_match_mode=all&tags=bo&tags=home&top_k=90,
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
      results:
      - id: passage-1ea047ef-aa04-4e59-8b65-b407621e00a4
        timestamp: '2026-12-31T06:52:11.944116+00:00'
        content: Bo lives in Braga.
        tags: [bo, home]
      - id: passage-6207a3b1-2275-4192-8daa-629897798dfa
        timestamp: '2026-12-31T06:52:10.591068+00:00'
        content: Bo lives in Faro.
        tags: [bo, home]
      count: 2
- request: {method: GET, path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory, query: '',
    body: null}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:08.506416Z'
      updated_at: '2026-12-31T06:52:08.532643Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-fc7d955b-4d8b-4f99-a82e-553537599b09
      text: Ana lives in Lisbon.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:08.845823Z'
      updated_at: '2026-12-31T06:52:08.854193Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-7f15e5c8-80f1-45e8-af04-b6afbd6b522a
      text: Ana lives near the river with her sister.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:09.078241Z'
      updated_at: '2026-12-31T06:52:09.092127Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-d21207cd-9114-444c-9195-ee31f9979122
      text: Ana used to live in Madrid.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:09.429868Z'
      updated_at: '2026-12-31T06:52:09.448115Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-2ee776a4-80b8-4c7a-b1ad-a9237a923b6e
      text: Ana would like to live by the sea.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:09.673240Z'
      updated_at: '2026-12-31T06:52:09.683099Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-473f3e94-8061-4b01-8d8e-8e1d75c4b7e6
      text: Ana lives on the third floor.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:10.185752Z'
      updated_at: '2026-12-31T06:52:10.203793Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-ba31cd29-bfe1-40ba-8be1-263e5e8296b8
      text: Ana works where her brother lives.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:10.591068Z'
      updated_at: '2026-12-31T06:52:10.612110Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      tags: [bo, home]
      id: passage-6207a3b1-2275-4192-8daa-629897798dfa
      text: Bo lives in Faro.
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:11.944116Z'
      updated_at: '2026-12-31T06:52:11.944116Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      tags: [bo, home]
      id: passage-1ea047ef-aa04-4e59-8b65-b407621e00a4
      text: Bo lives in Braga.
- request:
    method: POST
    path: /v1/passages/search
    query: ''
    body: {agent_id: agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:08.506416Z'
        updated_at: '2026-12-31T06:52:08.532643Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        id: passage-fc7d955b-4d8b-4f99-a82e-553537599b09
        text: Ana lives in Lisbon.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:08.845823Z'
        updated_at: '2026-12-31T06:52:08.854193Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        id: passage-7f15e5c8-80f1-45e8-af04-b6afbd6b522a
        text: Ana lives near the river with her sister.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:09.078241Z'
        updated_at: '2026-12-31T06:52:09.092127Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        id: passage-d21207cd-9114-444c-9195-ee31f9979122
        text: Ana used to live in Madrid.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:09.429868Z'
        updated_at: '2026-12-31T06:52:09.448115Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        id: passage-2ee776a4-80b8-4c7a-b1ad-a9237a923b6e
        text: Ana would like to live by the sea.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:09.673240Z'
        updated_at: '2026-12-31T06:52:09.683099Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        id: passage-473f3e94-8061-4b01-8d8e-8e1d75c4b7e6
        text: Ana lives on the third floor.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:10.185752Z'
        updated_at: '2026-12-31T06:52:10.203793Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        id: passage-ba31cd29-bfe1-40ba-8be1-263e5e8296b8
        text: Ana works where her brother lives.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:10.591068Z'
        updated_at: '2026-12-31T06:52:10.612110Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        tags: [bo, home]
        id: passage-6207a3b1-2275-4192-8daa-629897798dfa
        text: Bo lives in Faro.
      score: 0.0
      metadata: {}
    - passage:
        created_by_id: user-00000000-0000-4000-8000-000000000000
        last_updated_by_id: user-00000000-0000-4000-8000-000000000000
        created_at: '2026-12-31T06:52:11.944116Z'
        updated_at: '2026-12-31T06:52:11.944116Z'
        is_deleted: false
        organization_id: org-00000000-0000-4000-8000-000000000000
        archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
        metadata: {}
        tags: [bo, home]
        id: passage-1ea047ef-aa04-4e59-8b65-b407621e00a4
        text: Bo lives in Braga.
      score: 0.0
      metadata: {}
- request:
    method: POST
    path: /v1/agents/agent-1bf883fb-c819-4b80-bebd-6a6f4d118fd1/archival-memory
    query: ''
    body: {text: Bo lives in Faro.}
  response:
    status: 200
    headers: {content-type: application/json}
    json:
    - created_by_id: user-00000000-0000-4000-8000-000000000000
      last_updated_by_id: user-00000000-0000-4000-8000-000000000000
      created_at: '2026-12-31T06:52:13.481973Z'
      updated_at: '2026-12-31T06:52:13.505428Z'
      is_deleted: false
      organization_id: org-00000000-0000-4000-8000-000000000000
      archive_id: archive-74d4cf78-36ef-4269-8c68-2b54781e9f20
      metadata: {}
      id: passage-673ed34f-a918-42f6-9504-e2ab5f7a9c6a
      text: Bo lives in Faro.
