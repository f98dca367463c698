"""Where closes come from: FRED, a file or the demo. Free of numpy, so that a run with nothing to do is quick."""
