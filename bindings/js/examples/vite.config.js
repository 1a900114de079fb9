import { join } from "node:path";

export default {
  base: "./",
  build: {
    rollupOptions: { input: ["", "pinball", "three"].map((page) => join(import.meta.dirname, page, "index.html")) },
  },
};
