import { type WorldClass, worldClass } from "./engines.js";
import * as native from "./wasm/prall_2d.js";
import type { World } from "./world.js";

const file = () => new URL("./wasm/prall_2d_bg.wasm", import.meta.url);

export const World2: WorldClass<2> = worldClass(2, native, file);
export type World2 = World<2>;
