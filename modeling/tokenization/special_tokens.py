"""The special tokens of the two Transformers."""

SPECIAL_TOKENS = PAD, START, END, UNKNOWN, SEP, MASK = ("[PAD]", "[START]", "[END]", "[UNK]", "[SEP]", "[MASK]")
PAD_ID, START_ID, END_ID, UNKNOWN_ID, SEP_ID, MASK_ID = range(len(SPECIAL_TOKENS))
IGNORED_LABEL = -100
