x-limits: &limits {max: {self: 650ms, total: 60%}, level: warn}
rules:
  - function: compress
    <<: *limits
    by: package
  - slice: {exact: parse}
    max: {p99: 0.25s, count: 2}
    max_growth: {p50: 1ms}
    single_run: true
    min_dur: 1us
    arg: [url=/cart]
  - request: "/u/:id"
    max: {p95: 100ms}
    metric: cpu
    optional: true
  - trace:
    max: {long_tasks: 0, gc: 10%, gc_pause: 20ms}
    since: 1ms
    thread: main
  - function: /.*/
    max_growth: {self: 10%}
    single_run: true
    shares: true
