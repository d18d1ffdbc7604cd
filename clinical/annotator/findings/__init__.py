"""Terms to mentions: what a sentence states or denies, and with which details."""
