import { resolve } from "node:path";
import config from "../../../next.config.js";

export default { ...config, turbopack: { root: resolve(import.meta.dirname, "../../..") } };
