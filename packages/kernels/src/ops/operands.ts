/** With the output, as many buffers as every device can bind to one kernel. An op with more works as a tree. */
export const MAX_OPERANDS = 7;
