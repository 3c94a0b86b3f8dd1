"""Chromium's flags, for tabs that live a few seconds."""

from benchmarks import browser

V8_FLAGS = [
    "--no-maglev",  # a tab closes before the optimising compilers have paid for themselves
    "--no-turbofan",
    "--no-flush-bytecode",
    "--min-semi-space-size=32",  # megabytes; a heap that starts small is collected many times as a page loads
    "--initial-old-space-size=512",
]
FLAGS = [
    *browser.FLAGS,
    f"--js-flags={' '.join(V8_FLAGS)}",
    "--blink-settings=v8CacheOptions=3",  # keeps compiled scripts at their first run, and not only at their second
]
