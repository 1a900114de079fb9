/** A value, file or snapshot was refused. The world is as it was before the call. */
export class PrallError extends Error {
  override name = "PrallError";
}

/** No body or joint of this world has the handle: it was removed, or never there. */
export class StaleHandleError extends PrallError {
  override name = "StaleHandleError";
}
