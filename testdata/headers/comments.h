/* This is about the file. */

/**
 * Opens it.
 *
 *     indented
 */
int open_it(void);
int bare(void); // After it.
int undocumented(void);

/// A point,
/// in two lines.
typedef struct {
	int x; /**< Across. */
	/** Down. */
	int y;
	int z; ///< Deep,
	       ///< very.
} point;

/** Sides. */
enum side { LEFT, RIGHT /**< Not left. */
};

#define LIMIT 4 /* The most. */
