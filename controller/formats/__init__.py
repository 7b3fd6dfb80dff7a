"""Every conversion of what an earlier release stored. No other code but the schemas knows that there was one.

A hashed row is never rewritten, so it is converted each time that it is read, after its hash has been checked. A
conversion works on plain JSON, and so does the same whatever becomes of the classes. It changes the shape of what was
stored, and never its meaning: no conversion asks how the game behaved in its day.
"""
