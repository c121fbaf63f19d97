"""How long does it keep?"""
