"""Learning: pure functions and values, with no I/O, clock or vendor. docs/ranking.md has the formula.

A search starts in `ranking`. `queries` says how alike two queries are, `history` sums the evidence of like
ones, and `features` declares what the model sees. `prediction` turns that into chances, by the weights in
`state`, and `cut` says what the page can do without.

Feedback starts in `effects`. It leaves `evidence` and `signals` in each memory's `windows`, and `training`
moves the weights of `model`, as far as `reliability` lets it.
"""
