// Where the translated kernels and the host keep things in the one WebAssembly memory. All are byte addresses.

/** The running thread's stamp: see `CLOCK`. */
export const STAMP = 0x10;
/**
 * Ticks at every barrier of a block or a warp, in steps of `TICK`. The clock plus a thread's index is the stamp
 * that the thread leaves on the shared memory that it touches.
 */
export const CLOCK = 0x14;
/** The clock just after the block's last barrier. An older stamp cannot race. */
export const BARRIER_CLOCK = 0x18;
export const TICK = 0x1000;
export const THREAD_BITS = 0x3ff;

/** Three words each: x, y and z. */
export const BLOCK_INDEX = 0x20;
export const BLOCK_SIZE = 0x30;
export const GRID_SIZE = 0x40;

export const PARAMETERS = 0x1000;
export const PARAMETER_BYTES = 4096;

/**
 * Each shared or local variable has a window of addresses to itself, so that no overrun reaches a neighbour.
 * A row of these tables holds a variable's place, size and alignment.
 */
export const WINDOWS = { shared: 0x2000, local: 0x4000 } as const;
export const WINDOW_SHIFT = 23;
export const WINDOW_ROW = 16;
export const WINDOW_COUNT = 256;

/** A word a thread: the step to run next, or its complement while the thread waits to go there. */
export const STATES = 0x6000;
/** The complement of step 0, to which nobody goes back. */
export const EXITED = -1;

/** A record a thread: its x, y and z, then what it gives to and takes from an instruction of the whole warp. */
export const RECORDS = 0x2_0000;
export const RECORD_BYTES = 128;
export const GIVEN = 16;
export const TAKEN = 64;

export const SHARED = 0x4_0000;
export const SHARED_BYTES = 0x4_0000;
/** How far past a shared word are the stamps of its last writer and reader. */
export const LAST_WRITE = SHARED_BYTES;
export const LAST_READ = 2 * SHARED_BYTES;

/** The high word of a global address is this plus the row of its allocation, and the low word is an offset. */
export const FIRST_ALLOCATION = 0x7f00;
/** A row holds an allocation's place and size. */
export const ALLOCATIONS = 0x10_0000;
export const ALLOCATION_COUNT = 0x4_0000;

/** A frame a thread: its local variables, then the registers that it keeps while it waits. */
export const FRAMES = 0x40_0000;
export const MAX_FRAME_BYTES = 0x7000;

export const HEAP = 0x200_0000;

/** Fills memory that nobody has written. It is a NaN as a float, and far out of range as an index. */
export const GARBAGE = 0x7fde_adbe;
