// Clears the depth within the viewport, and leaves the rest of its target alone.
#import fullscreen
