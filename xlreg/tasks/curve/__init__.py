"""What is the EC50, the Km, the half-life?"""
