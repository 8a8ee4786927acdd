MATCH (d:Dataset {name: $name})
SET d.state = 'ready', d.loaded = toString(datetime.truncate('second', datetime({timezone: 'Z'})))
