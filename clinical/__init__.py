"""Report text as facts: schema, lexicon, sections, annotator and audit."""
