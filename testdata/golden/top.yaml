"schema": 1
"unit": "ns"
"total": 3677494000
"rows":
- "self": 579084000
  "self_share": 0.157467
  "total": 604276000
  "total_share": 0.164317
  "count": 267
  "name": "RegExp: ^([A-Z]+)+-\\d$"
  "url": null
  "line": null
  "column": null
  "kind": "native"
- "self": 497129000
  "self_share": 0.135181
  "total": 497129000
  "total_share": 0.135181
  "count": 138
  "name": "(garbage collector)"
  "url": null
  "line": null
  "column": null
  "kind": "gc"
"warnings": []
