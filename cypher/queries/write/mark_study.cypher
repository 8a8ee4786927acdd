// Every mark changes the revision, which is how readers notice a write.
MATCH (s:Study {program: 'regulome'})
SET s += $properties, s.revision = randomUUID()
