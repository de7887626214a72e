import { sum } from "../common/lists.ts";
import { Latch } from "./latch.ts";

/** A run's money. A call reserves the most that it can cost, so calls in flight never overrun the cap. */
export class Budget {
  readonly cap: number;
  spent: number;
  #reserved = new Set<{ cents: number; settled: Latch }>();

  constructor(cap: number, spent: number) {
    this.cap = cap;
    this.spent = spent;
  }

  get left(): number {
    return this.cap - this.spent;
  }

  /**
   * Waits while others' reservations are in the way, as most of each comes back.
   * Gives the function that settles the real cost, or nothing when the call cannot fit beside `keep`.
   */
  async reserve(cents: number, keep: number): Promise<((cost: number) => void) | undefined> {
    while (cents + keep <= this.left) {
      const others = [...this.#reserved];
      const held = sum(others.map((other) => other.cents));
      if (held + cents + keep <= this.left) return this.#hold(cents);
      await Promise.race(others.map(({ settled }) => settled.opened));
    }
    return undefined;
  }

  #hold(cents: number): (cost: number) => void {
    const reservation = { cents, settled: new Latch() };
    this.#reserved.add(reservation);
    return (cost) => {
      this.spent += cost;
      this.#reserved.delete(reservation);
      reservation.settled.open();
    };
  }
}
