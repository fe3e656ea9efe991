"""The compiled loops of the exact ports. Only ``ports.exact`` calls them, and only when it has work for them.

A kernel allocates nothing and never recurses. It gets flat arrays, and says so if one was too short.
"""
