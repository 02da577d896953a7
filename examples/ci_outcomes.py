"""CI reports a test run, and later a revert, against the recalls behind an agent's pull request.

The agent and CI share a ledger through $FEEDBACKBRIDGE_LEDGER: on separate machines, a PostgreSQL URL.
The agent writes its turn id into a commit trailer, so the id survives a rebase and a merge.
"""

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from feedbackbridge import Bridge, Candidate, insights

# Run after the tests, with their exit status. A new run replaces the earlier one's verdict.
# A turn that made no search, or a ledger that is down, must not fail the build or skip the other turns.
AFTER_TESTS = """
if [ "$TEST_STATUS" = 0 ]; then verdict=success; else verdict=failure; fi
for turn in $(git log --format='%(trailers:key=Agent-Turn,valueonly)' "$BASE..HEAD"); do
  feedbackbridge outcome --rater ci --trust 1 --reason "tests exited: $TEST_STATUS" -- "$turn" "$verdict" ||
    echo "warning: $turn was not rated" >&2
done
"""

# Run on each push to the main branch. The same rater, so that a revert replaces the passing run.
# It goes by the line that `git revert` writes into its message.
AFTER_PUSH = r"""
for commit in $(git log --format=%b "$BASE..HEAD" | sed -n 's/^This reverts commit \([0-9a-f]*\).*/\1/p'); do
  for turn in $(git log --format='%(trailers:key=Agent-Turn,valueonly)' "$commit^..$commit"); do
    feedbackbridge outcome --rater ci --trust 1 --reason "$commit was reverted" -- "$turn" failure ||
      echo "warning: $turn was not rated" >&2
  done
done
"""


def main():
    with tempfile.TemporaryDirectory() as folder, Bridge(Path(folder, "ledger.db")) as bridge:
        environment = {
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
            "FEEDBACKBRIDGE_LEDGER": str(Path(folder, "ledger.db")),
            "HOME": folder,
            "BASE": "HEAD~1",
        }

        def shell(script, **variables):
            subprocess.run(["sh", "-ec", script], cwd=folder, env=environment | variables, check=True)

        shell("git init -q -b main; git config user.name Agent; git config user.email agent@example.com")
        shell("git commit -q --allow-empty -m Start")

        with bridge.turn() as turn:
            bridge.rank("How do we retry uploads?", [Candidate("m1", "Retry without a pause")], scope="repo")
        shell(
            'echo retry > upload.txt; git add upload.txt; git commit -q -m Retry -m "$TRAILERS"',
            TRAILERS=f"Agent-Turn: one-with-no-search\nAgent-Turn: {turn.id}",
        )

        shell(AFTER_TESTS, TEST_STATUS="0")
        assert insights.stats(bridge).verdicts == {"helpful": 1}

        shell("git revert --no-edit HEAD > /dev/null")
        shell(AFTER_PUSH)
        assert insights.stats(bridge).verdicts == {"unhelpful": 1}


if __name__ == "__main__":
    main()
