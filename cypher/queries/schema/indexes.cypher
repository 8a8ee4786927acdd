SHOW INDEXES YIELD name, labelsOrTypes, properties, owningConstraint
WHERE labelsOrTypes IS NOT NULL
RETURN name, labelsOrTypes[0] AS label, properties, owningConstraint IS NOT NULL AS unique
ORDER BY name
