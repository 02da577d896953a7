"""Zep Cloud, sync and async. Versions 3 and 4 of the SDK share no search call, so each has an adapter.

Limits and assumptions:

- Zep's order is read, and not its `score`, whose direction depends on the reranker.
- Zep 3 has no paging, so at its limit of 50 a withheld item leaves its place empty.
- Before there is feedback the cursor is Zep's, which does not say how far in a page is. An outcome on a later
  page then counts as if that were the first. Ours grows with each item, and fetches earlier pages again.
- A thread's context has no ids, so its lines are known by their wording.
- Zep processes a write in the background. Its limits of 400 characters for a query and 10,000 for an episode
  are Zep 3's, which we assume for Zep 4.
- Agent Skills are a closed release, and other accounts' ratings fail. A verdict is about one version of a
  Skill. Reasons are not sent, and retractions and votes on a whole page are unsupported. Skills of different
  searches never share a page, so a page can be short while `has_next` is true.
- A Skill cannot be corrected. For a prompt, `agent.skill.search` takes `include_markdown=True`.

The stand-in cannot show how long a `search_id` or an idempotency key lasts, how a second outcome counts, or
that edges really go with their node or episode. `make test-zep3` runs the older SDK.
"""

from typing import Any

import zep_cloud

from feedbackbridge.adapter import Adapter, require_version

from .. import _shared
from ._common import context_block
from ._v3 import Zep3
from ._v4 import Zep4

__all__ = ["context_block"]


def adapter_for(client: Any) -> Adapter:
    require_version("zep-cloud", at_least=(3, 28), below=(5,))
    _shared.require_client(client, "Zep", zep_cloud.Zep, zep_cloud.AsyncZep)
    return Zep4() if hasattr(client.graph, "search_edges") else Zep3()
