using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "shop", worker = (
      compatibilityDate = "2025-11-01",
      compatibilityFlags = ["experimental"],
      modules = [(name = "index.js", esModule = embed "shop.mjs")],
      bindings = [(name = "PRICES", service = "prices"), (name = "LOADER", workerLoader = ())],
    )),
    (name = "prices", worker = (
      compatibilityDate = "2025-11-01",
      modules = [(name = "index.js", esModule = embed "prices.mjs")],
    )),
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "shop")],
);
