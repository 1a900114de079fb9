import { type WorldClass, worldClass } from "./engines.js";
import * as native from "./wasm/prall_3d.js";
import type { World } from "./world.js";

const file = () => new URL("./wasm/prall_3d_bg.wasm", import.meta.url);

export const World3: WorldClass<3> = worldClass(3, native, file);
export type World3 = World<3>;
