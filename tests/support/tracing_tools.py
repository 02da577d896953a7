"""Stand-ins for the hosted APIs of Langfuse and LangSmith, as far as listing ratings goes.

They are built from the requests and types of each SDK, and were never compared with the real services.
"""

from .standin import Reply, StandIn, route

_LANGFUSE_GROUPS = {"details": ["comment"], "subject": ["subject"], "annotation": ["authorUserId"]}


class LangfuseStandIn(StandIn):
    def __init__(self, scores):
        super().__init__()
        self.scores = scores

    @route("GET", "/api/public/v3/scores")
    def list_scores(self, request):
        if not request.headers.get("Authorization", "").startswith("Basic "):
            return Reply(401, {"message": "No authorization header"})
        asked = request.query.get("fields", "").split(",")
        hidden = {name for group, names in _LANGFUSE_GROUPS.items() if group not in asked for name in names}
        found = [each for each in self.scores if request.query.get("name") in (None, each["name"])]
        start = int(request.query.get("cursor") or 0)
        page = [{k: v for k, v in each.items() if k not in hidden} for each in found[start : start + 2]]
        return {
            "data": page,
            "meta": {"limit": 2} | ({"cursor": str(start + 2)} if found[start + 2 :] else {}),
        }


class LangSmithStandIn(StandIn):
    def __init__(self, feedback):
        super().__init__()
        self.feedback = feedback

    @route("GET", "/info")
    def info(self, request):
        return {}

    @route("GET", "/feedback")
    def list_feedback(self, request):
        if not request.headers.get("x-api-key"):
            return Reply(401, {"detail": "Invalid token"})
        found = [each for each in self.feedback if request.query.get("key") in (None, each["key"])]
        return found[int(request.query["offset"]) :][: int(request.query["limit"])]
