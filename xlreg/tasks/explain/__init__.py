"""How does y depend on x?"""
