/** A request that the shop refuses. Its message is shown to the customer. */
export class ShopError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}
