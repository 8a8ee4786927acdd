MERGE (s:Study {program: 'regulome'})
ON CREATE SET s.format_version = $format_version, s.state = 'ready', s.revision = randomUUID()
