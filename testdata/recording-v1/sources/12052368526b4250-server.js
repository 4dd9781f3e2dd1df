var t=require("node:http"),n=require("node:worker_threads");function i(){let e=0;for(let r=0;r<1e7;r++)e=e*31+r|0;return e}function o(){return Array.from({length:6e4},(e,r)=>(r*1.19).toFixed(2))}new n.Worker("./indexer.js");(0,t.createServer)((e,r)=>{r.end(String(e.url==="/warm"?i():o().length))}).listen(0,"127.0.0.1");
//# sourceMappingURL=server.js.map
