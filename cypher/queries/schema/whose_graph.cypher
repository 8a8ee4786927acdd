OPTIONAL MATCH (s:Study {program: 'regulome'})
RETURN properties(s) AS study, EXISTS { MATCH () } AS occupied
