"""The same three ratings as other tools export them, newest first.

The fields follow each tool's source or SDK. None of the tools was run to make these.
"""

import csv
import io
import json
from datetime import UTC, datetime
from typing import NamedTuple


class Thumb(NamedTuple):
    id: str
    turn: str
    up: bool
    rater: str
    comment: str | None
    at: datetime


def uuid(number):
    return f"00000000-0000-4000-8000-{number:012}"


def thumb(number, turn, up, comment=None, *, rater="zoë", minute=None):
    at = datetime(2026, 5, 1, 14, number if minute is None else minute, 7, tzinfo=UTC)
    return Thumb(uuid(100 + number), uuid(turn), up, rater, comment, at)


THUMBS = [thumb(3, 2, True), thumb(2, 1, False, "old, since May"), thumb(1, 1, True)]


def dify(each):
    return {
        "feedback_id": each.id,
        "app_name": "Support",
        "app_id": uuid(900),
        "conversation_id": uuid(901),
        "conversation_name": "Moving",
        "message_id": each.turn,
        "user_query": "Where does Ana live?",
        "ai_response": 'In "Lisbon",\nI think.',
        "feedback_rating": "👍" if each.up else "👎",
        "feedback_rating_raw": "like" if each.up else "dislike",
        "feedback_comment": each.comment or "",
        "feedback_source": "user",
        "feedback_date": f"{each.at:%Y-%m-%d %H:%M:%S}",
        "message_date": "2026-05-01 13:59:00",
        "from_account_name": "",
        "from_end_user_id": each.rater,
        "has_comment": "Yes" if each.comment else "No",
    }


def open_webui(each):
    return {
        "id": each.id,
        "user_id": each.rater,
        "version": 0,
        "type": "rating",
        "data": {"rating": 1 if each.up else -1, "model_id": "llama", "reason": "", "comment": each.comment},
        "meta": {"arena": False, "chat_id": uuid(901), "message_id": each.turn, "tags": []},
        "created_at": int(each.at.timestamp()),
        "updated_at": int(each.at.timestamp()),
    }


def langfuse(each, name="thumbs"):
    """As version 3 of its API gives a score."""
    return {
        "id": each.id,
        "projectId": "support",
        "name": name,
        "value": each.up,
        "dataType": "BOOLEAN",
        "source": "API",
        "environment": "default",
        **dict.fromkeys(("timestamp", "createdAt", "updatedAt"), each.at.isoformat()),
        "comment": each.comment,
        "authorUserId": each.rater,
        "subject": {"kind": "trace", "id": each.turn},
    }


def langfuse_v2(each, name="thumbs"):
    record = langfuse(each, name) | {"traceId": each.turn, "value": int(each.up), "stringValue": str(each.up)}
    return {key: value for key, value in record.items() if key != "subject"}


def langsmith(each, key="thumbs"):
    return {
        "id": each.id,
        **dict.fromkeys(("created_at", "modified_at"), each.at.replace(tzinfo=None).isoformat()),
        "run_id": uuid(902),
        "trace_id": each.turn,
        "key": key,
        "score": each.up,
        "value": None,
        "comment": each.comment,
        "correction": None,
        "feedback_source": {"type": "api", "metadata": {}, "user_id": each.rater},
    }


def as_csv(records, nested=json.dumps):
    writer = csv.DictWriter(text := io.StringIO(), list(records[0]))
    writer.writeheader()
    writer.writerows(
        {k: nested(v) if isinstance(v, dict) else v for k, v in each.items()} for each in records
    )
    return text.getvalue()


def as_lines(records):
    return "".join(json.dumps(each) + "\n" for each in records)


def flattened(record):
    nested = {k: v for k, v in record.items() if isinstance(v, dict)}
    inner = {f"{outer}.{k}": v for outer, values in nested.items() for k, v in values.items()}
    return {k: v for k, v in record.items() if k not in nested} | inner


def files(thumbs=THUMBS):
    """By the tool and the form."""
    d, w, f, f2, s = (
        [make(each) for each in thumbs] for make in (dify, open_webui, langfuse, langfuse_v2, langsmith)
    )
    about = {"app_id": uuid(900), "total_records": len(d), "data_source": "dify_feedback_export"}
    return {
        "Dify: csv": as_csv(d),
        "Dify: json": json.dumps({"export_info": about, "feedback_data": d}, indent=2, ensure_ascii=False),
        "Open WebUI: array": json.dumps(w),
        "Open WebUI: table dump": as_csv(w),
        "Open WebUI: pandas": as_csv(w, repr),
        "Open WebUI: flattened": as_csv(list(map(flattened, w))),
        "Langfuse: array": json.dumps(f, indent=1),
        "Langfuse: pages": as_lines({"data": page, "meta": {"limit": 2}} for page in (f2[:2], f2[2:], [])),
        "Langfuse: csv": as_csv(f2),
        "LangSmith: lines": as_lines(s),
        "LangSmith: csv": as_csv(s),
    }
