package io.kamaji.guest;

import java.util.List;

/** The objects of a tenant's add-ons that its session is to keep in step. */
public final class InstalledAddons {
  final List<GuestObject> objects;

  InstalledAddons(List<GuestObject> objects) {
    this.objects = List.copyOf(objects);
  }

  public boolean isEmpty() {
    return objects.isEmpty();
  }
}
