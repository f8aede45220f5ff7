"""These modules say what makes a row pass: in Python, as a formula, in words and as a reason.

They use the standard library only, since the LibreOffice extension carries them.
"""
