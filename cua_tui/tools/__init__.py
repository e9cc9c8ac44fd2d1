"""What the model can use besides the desktop: a shell, skills, functions and secrets.

A *workspace* is the one folder that local commands may write to. Inputs are *staged* into it.
"""
