<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="testdata/gate/growth.yaml" file="testdata/gate/growth.yaml" tests="5" failures="1" errors="0" skipped="0">
    <testcase classname="function: /.*/" name="computeTax self growth">
      <failure message="computeTax: self went from 578.4 ms to 729.3 ms (+26.1%, limit +10.0%): slower, with the interval +54.97 ms to +335.4 ms (bench.js:10)">computeTax: self went from 578.4 ms to 729.3 ms (+26.1%, limit +10.0%): slower, with the interval +54.97 ms to +335.4 ms (bench.js:10)
The rule is at testdata/gate/growth.yaml:2.</failure>
    </testcase>
    <testcase classname="function: /.*/" name="sortByPrice self growth">
      <system-out>notice: sortByPrice: self went from 146.2 ms to 165.1 ms (+12.9%, limit +10.0%): unsure, with the interval -51.26 ms to +129.8 ms; these runs can only show a change of 58.7%; about 52 more on each side would show 10.0% (bench.js:16)</system-out>
    </testcase>
    <testcase classname="function: /.*/" name="formatReceipts self growth">
      <system-out>notice: formatReceipts: self went from 162.6 ms to 181.3 ms (+11.5%, limit +10.0%): unsure, with the interval -77.80 ms to +212.9 ms; these runs can only show a change of 92.5%; about 154 more on each side would show 10.0% (bench.js:20)</system-out>
    </testcase>
    <testcase classname="function: /.*/" name="(garbage collector) self growth">
      <system-out>notice: (garbage collector): self went from 23.69 ms to 27.12 ms (+14.5%, limit +10.0%): unsure, with the interval -16.68 ms to +69.62 ms; these runs can only show a change of 205.3%; about 387 more on each side would show 10.0%</system-out>
    </testcase>
    <testcase classname="trace" name="trace total">
      <system-out>trace: total is 1.649 s, within the limit of 9.000 s</system-out>
    </testcase>
  </testsuite>
</testsuites>
