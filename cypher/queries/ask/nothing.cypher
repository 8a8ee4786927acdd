// Asked for the revision that comes with every answer.
RETURN null AS nothing
