"""The Textual app. It presents prompts and routes decisions; it never judges or runs anything."""
