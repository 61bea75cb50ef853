/** A frame is made with this JPEG quality, and this share of the pixels that the device shows across. */
export type Grade = { quality: number; scale: number };

export const SHARPEST: Grade = { quality: 80, scale: 1 };
const GRADES: Grade[] = [
  SHARPEST,
  { quality: 60, scale: 0.66 },
  { quality: 45, scale: 0.45 },
  { quality: 30, scale: 0.3 },
];

/** A frame that takes longer than this to be shown is too large for a moving page. */
const SLOW_MS = 250;
const QUICK_MS = 80;
/** A page that draws more often than this is moving. A blinking caret is not. */
const MOVING_MS = 300;

type Ends = {
  send(frame: Uint8Array): void;
  /** Has the browser make its frames in this grade from now on, beginning with the page as it is. */
  capture(grade: Grade): void;
};

/**
 * Keeps one frame on its way, and only the newest behind it. While the page moves, frames are as coarse as the link
 * needs. Once it rests, it is sent sharp.
 */
export class FramePacer {
  readonly #ends: Ends;
  #grade = 0;
  /** The next movement starts with the grade that the last one ended with. */
  #movingGrade = 0;
  #last: Buffer | undefined;
  #next: Buffer | undefined;
  #sentAt: number | undefined;
  /** This counts the frames since the page last rested. */
  #burst = 0;
  #isResting = true;
  #rest: NodeJS.Timeout | undefined;

  constructor(ends: Ends) {
    this.#ends = ends;
  }

  offer(frame: Buffer): void {
    if (this.#last?.equals(frame)) return;
    this.#last = frame;
    this.#next = frame;
    this.#isResting = false;
    if (++this.#burst === 4) this.#setGrade(this.#movingGrade);
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.#sharpen(), MOVING_MS);
    this.#sendNext();
  }

  shown(): void {
    if (this.#sentAt === undefined) return;
    const took = Date.now() - this.#sentAt;
    this.#sentAt = undefined;
    if (!this.#isResting && this.#burst >= 4) {
      const step = took > SLOW_MS ? 1 : took < QUICK_MS ? -1 : 0;
      this.#movingGrade = Math.max(0, Math.min(GRADES.length - 1, this.#grade + step));
      this.#setGrade(this.#movingGrade);
    }
    this.#sendNext();
  }

  /** Starts afresh, for a page or a size that is new. */
  restart(): void {
    this.#grade = 0;
    this.#ends.capture(SHARPEST);
  }

  stop(): void {
    clearTimeout(this.#rest);
  }

  #sendNext(): void {
    if (this.#sentAt !== undefined || !this.#next) return;
    this.#sentAt = Date.now();
    this.#ends.send(this.#next);
    this.#next = undefined;
  }

  /** This asks even if the grade is right, because Chrome drops frames when it is busy, and the last may be one of them. */
  #sharpen(): void {
    this.#isResting = true;
    this.#burst = 0;
    this.restart();
  }

  #setGrade(grade: number): void {
    if (grade === this.#grade) return;
    this.#grade = grade;
    this.#ends.capture(GRADES[grade] ?? SHARPEST);
  }
}
