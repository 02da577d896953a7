"""Pure tests on the texts of facts: is one a copy of another, a rewording of it, or its replacement?"""
