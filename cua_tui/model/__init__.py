"""Reaching the model through the Responses API.

A *profile* says where and how. Its *state* says who keeps the exchange so far: the service, as a
*chain* of responses or as a *conversation*, or nobody but us, which is *local*. Our own record is
always complete, so whatever the service loses can be sent again.
"""
