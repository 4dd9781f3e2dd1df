# Every filter of release 0.1.0. A limit on growth needs its view in the baseline file.
x-rule: &rule {trace: , max_growth: {total: 10%}, single_run: true, optional: true}
rules:
  - {<<: *rule}
  - <<: *rule
    process: 1
    thread: "it's\tmain"
    since: 1.5us
    until: "@9000000000"
    during: a|b
    category: v8,node.*
    name: é
    arg: [url=/b, id=1]
    min_dur: 2ms
    focus: f
    ignore: g
    hide: h
    show: s
    source: slices
    idle: true
    by: thread
    metric: cpu
    async: true
    all_events: true
  - {<<: *rule, arg: id=2, by: function, source: both, metric: wall, min_dur: 0, idle: false, since: 0}
