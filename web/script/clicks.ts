/** For a button that its first click turns into its opposite, such as Run into Stop. A double click counts once. */
export const once =
  (act: () => void) =>
  ({ detail }: MouseEvent): void => {
    if (detail < 2) act();
  };
