/** Something to wait on until another opens it. It opens once. */
export class Latch {
  readonly opened: Promise<void>;
  isOpen = false;
  #resolve = (): void => {};

  constructor() {
    this.opened = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  readonly open = (): void => {
    this.isOpen = true;
    this.#resolve();
  };
}
