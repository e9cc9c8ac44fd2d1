"""The rules of supervision, free of any terminal, network or screen.

A *session* is one task and its follow-ups. Each model *response* holds a *batch* of *calls*, and
a call holds ordered *actions* and *safety checks*. The *operator* answers each *prompt* with a
*decision*; a *grant* is a standing one. All that happens is an *event*, and a session's events
are its *transcript*. A *frame* is a screenshot with the windows that it shows.
"""
