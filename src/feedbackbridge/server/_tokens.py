"""Tokens: the operator's own, and signed ones that allow less."""

import hashlib
import hmac
import json
import re
import secrets
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any

import jwt
from pydantic import TypeAdapter

from feedbackbridge import InvalidInputError

from ._errors import RefusalError, log
from ._schemas import Right, TokenRequest, checked

END_USER_TRUST = 0.5
"""Full say in the holder's own scope, and a proposal elsewhere."""
TENANT_MARK, SUFFIX_LENGTH = "~", 21
_SAFE_LENGTH, _TAG_LENGTH = 20, 4
_THUMB_SECONDS, _OTHER_SECONDS = 86_400, 30 * 86_400
# A session's cookie holds a token's claims, and browsers drop cookies over 4,096 bytes.
_LONGEST_TOKEN = 3_500


@dataclass(frozen=True, kw_only=True)
class Grant:
    """What a token allows. A scope that ends in `*` stands for all that start that way."""

    id: str = ""
    """Empty for the operator's token, which cannot be ended."""
    rater: str
    trust: float = 1.0
    rights: tuple[Right, ...] = ()
    scopes: tuple[str, ...] | None = None
    """The holder's own. None is all of them."""
    shared: tuple[str, ...] = ()
    """Those that the holder may search and rate, but not look into or change."""
    turn: str | None = None
    """If set, the holder may send a thumb on this turn, and do nothing else."""
    user: str | None = None
    """Whose turn that is, where users share a turn id."""
    makers: tuple[str, ...] = ()
    """The `turn_suffix` of each limited token that this one was made from, the nearest first."""
    made_from: tuple[str, ...] = ()
    """The ids of the tokens that this one was made from. Ending any of them ends it."""
    expires_at: int | None = None

    @property
    def limited(self) -> bool:
        return self.scopes is not None

    @property
    def fully_trusted(self) -> bool:
        return self.trust >= 1

    @property
    def named_scopes(self) -> list[str]:
        """The holder's own scopes that are spelled out in full."""
        return [scope for scope in self.scopes or () if not scope.endswith("*")]

    @property
    def sole_scope(self) -> str | None:
        """The holder's own scope, if it has just the one."""
        return self.named_scopes[0] if len(self.scopes or ()) == len(self.named_scopes) == 1 else None

    @property
    def turn_suffix(self) -> str:
        """What is added to the holder's turn ids, so that no tenant can join or block another's turn."""
        if self.scopes is None:
            return ""
        scopes = json.dumps(sorted(set(self.scopes))).encode()
        return TENANT_MARK + hashlib.sha256(scopes).hexdigest()[: SUFFIX_LENGTH - 1]

    def owns(self, scope: str) -> bool:
        return self.scopes is None or _matches(self.scopes, scope)

    def may_search(self, scope: str) -> bool:
        return self.owns(scope) or _matches(self.shared, scope)

    def require(self, right: Right) -> None:
        if right not in self.rights:
            raise RefusalError(
                "forbidden", f"This needs a token with the right {right!r}. Ask whoever runs the service."
            )

    def narrowed(self, request: TokenRequest) -> "Grant":
        """Builds the grant that a request asks for, or refuses if it would allow more than this one."""
        thumb, rights = request.turn is not None, tuple(dict.fromkeys(request.rights or ()))
        if thumb and (request.scopes or request.shared or rights):
            raise InvalidInputError(
                "A token with turn is for that turn alone. Leave out scopes, shared and rights."
            )
        # A browser can read its token, so a thumb's names no scope.
        scopes, shared = () if thumb else _own_scopes(request), tuple(request.shared or ())
        for_end_user = not rights and scopes in ((), (request.rater,))
        usual_trust = min(self.trust, END_USER_TRUST if for_end_user else 1)
        trust = usual_trust if request.trust is None else request.trust
        if request.rater != self.rater and not (self.fully_trusted and self.owns(request.rater)):
            raise RefusalError(
                "forbidden", "A token for another rater needs full trust over that rater's scope."
            )
        if trust > self.trust:
            raise RefusalError("forbidden", f"This token can pass on a trust of {self.trust:g} at most.")
        owned = all(map(self.owns, ("*",) if scopes is None else scopes))
        if not (owned and all(map(self.may_search, shared)) and {*rights} <= {*self.rights}):
            raise RefusalError("forbidden", "This token cannot pass on a scope or right that it lacks.")
        if shared and scopes is None:
            raise InvalidInputError("A token with every scope shares none. Leave out shared.")
        if trust < 1 and {*rights} - {"tokens"}:
            raise InvalidInputError("The rights to review and to erase need a trust of 1.")
        expires_at = int(time.time()) + (request.expires_in or (_THUMB_SECONDS if thumb else _OTHER_SECONDS))
        return Grant(
            rater=request.rater,
            trust=trust,
            rights=rights,
            scopes=scopes,
            shared=shared,
            turn=request.turn,
            user=request.user if thumb else None,
            makers=tuple(dict.fromkeys([self.turn_suffix, *self.makers])) if self.limited else (),
            made_from=(self.id, *self.made_from) if self.id else (),
            expires_at=min(expires_at, self.expires_at or expires_at),
        )


grant_from = TypeAdapter(Grant).validate_python
"""Takes the claims of a token or a session."""
OPERATOR = Grant(rater="operator", rights=("review", "erase", "tokens"))


def _own_scopes(request: TokenRequest) -> tuple[str, ...] | None:
    if request.scopes is not None:
        return None if "*" in request.scopes else tuple(request.scopes)
    if "*" in request.rater:
        raise InvalidInputError("A rater with * in its name needs scopes, or it would stand for many.")
    return (request.rater,)


def _matches(patterns: Iterable[str], scope: str) -> bool:
    return any(scope.startswith(each[:-1]) if each.endswith("*") else scope == each for each in patterns)


def without_suffix(turn_id: str) -> str:
    """Gives a turn's id as the tenant who made it spelled it."""
    return re.sub(rf"{TENANT_MARK}[0-9a-f]{{{SUFFIX_LENGTH - 1}}}\Z", "", turn_id)


class Signer:
    """Signs and checks with a key derived from the operator's token, so changing that ends every token."""

    def __init__(self, operator_token: str) -> None:
        usable = isinstance(operator_token, str) and operator_token.isascii() and operator_token.isprintable()
        if not usable or not operator_token or " " in operator_token:
            raise InvalidInputError("The operator's token must be ASCII letters, digits and punctuation.")
        self._operator_token = operator_token.encode()
        self._key = _signing_key(self._operator_token)
        self.id_prefix = f"tk_{self._tag('ids')}"

    def issue(self, grant: Grant) -> tuple[Grant, str]:
        """Gives a grant its id, by which later ones sort higher, and signs it."""
        stem = f"{self.id_prefix}{time.time_ns() // 1000:013x}{secrets.token_hex(4)}"
        grant = replace(grant, id=stem + self._tag(stem))
        token = self.seal("token", {"exp": grant.expires_at, "grant": asdict(grant)})
        if len(token) > _LONGEST_TOKEN:
            raise RefusalError(
                "limit_exceeded", "The token would be too long. Join scopes with *, as in acme/*."
            )
        return grant, token

    def issued(self, token_id: str) -> bool:
        """Tells the id of a token that was signed with this key from a mistyped one."""
        return token_id[-_TAG_LENGTH:] == self._tag(token_id[:-_TAG_LENGTH])

    def grant_of(self, token: str | None) -> Grant:
        if not token:
            raise RefusalError("missing_token", "Send a token, in the header Authorization: Bearer TOKEN.")
        if hmac.compare_digest(token.encode(errors="replace"), self._operator_token):
            return OPERATOR
        claims = self.unseal("token", token)
        if "grant" not in claims:
            raise RefusalError("ended_token", "The token is from before version 0.2. Get a new one.")
        return grant_from(claims["grant"])

    def seal(self, purpose: str, claims: dict[str, Any]) -> str:
        """Signs claims, which must include `exp`. What is sealed for one purpose is void for any other."""
        return jwt.encode({**claims, "aud": purpose}, self._key, "HS256")

    def unseal(self, purpose: str, sealed: str) -> dict[str, Any]:
        try:
            claims: dict[str, Any] = jwt.decode(
                sealed.encode(errors="replace"), self._key, ["HS256"], {"require": ["exp"]}, audience=purpose
            )
        except jwt.ExpiredSignatureError:
            raise RefusalError("expired_token", "The token has expired. Get a new one.") from None
        except (jwt.InvalidTokenError, RecursionError):
            raise RefusalError("invalid_token", "The token is not one of this service's. Check it.") from None
        return claims

    def form_key(self, session: str) -> str:
        """Gives the value by which a form proves that it came from a page of this session."""
        return hmac.new(self._key, f"form {session}".encode(errors="replace"), "sha256").hexdigest()

    def _tag(self, text: str) -> str:
        return hmac.new(self._key, f"id {text}".encode(errors="replace"), "sha256").hexdigest()[:_TAG_LENGTH]


def make_token(
    operator_token: str,
    *,
    rater: str,
    trust: float | None = None,
    scopes: Iterable[str] | None = None,
    shared: Iterable[str] | None = None,
    rights: Iterable[Right] | None = None,
    turn: str | None = None,
    expires_in: int | None = None,
) -> str:
    """Signs a token that allows less than the operator's, as `POST /v1/tokens` does.

    It needs no ledger, so the service lists the token only from its first use.

    Args:
        operator_token: The token that the service was started with.
        rater: Who the holder's outcomes are filed under.
        trust: From 0 to 1. By default 0.5 for one person's own scope or a `turn`, and else 1.
        scopes: The holder's own scopes; by default the one named `rater`. `acme/*` stands for all that
            start with `acme/`, and `*` for all.
        shared: Scopes that the holder may search and rate, but not look into or withhold from.
        rights: Any of "review", "erase" and "tokens". By default none.
        turn: Makes a token for a browser, which can send a thumb on this turn and do nothing else.
        expires_in: Seconds. By default 30 days, or one day with `turn`.
    """
    limits = {"trust": trust, "scopes": scopes, "shared": shared, "rights": rights, "turn": turn}
    request = checked(TokenRequest, rater=rater, expires_in=expires_in, **limits)
    return Signer(operator_token).issue(OPERATOR.narrowed(request))[1]


@lru_cache(maxsize=4)
def _signing_key(operator_token: bytes) -> bytes:
    if len(operator_token) < _SAFE_LENGTH:
        log.warning("The operator's token is easy to guess. Use %d or more characters.", _SAFE_LENGTH)
    # Slow on purpose: anyone who holds a signed token can try guesses against its signature.
    return hashlib.pbkdf2_hmac("sha256", operator_token, b"feedbackbridge tokens", 100_000)
